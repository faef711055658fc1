import { mapValues } from 'lodash-es';
import type {
  OpenApiResponse,
  Content,
  OpenApi,
  Operation,
  Parameter,
  Reference,
  Schema,
} from '../../schema/openapi.ts';

/** Moves every schema with an `$id` out of the operations into `components`, so that the document has it once. */
export class Components {
  readonly schemas: OpenApi['components']['schemas'] = {};
  readonly parameters: OpenApi['components']['parameters'] = {};

  operation({ parameters, requestBody, responses, ...operation }: Operation): Operation {
    return {
      ...operation,
      parameters: parameters.map((each) => ('$ref' in each ? each : this.parameter(each))),
      requestBody: requestBody && { ...requestBody, content: this.content(requestBody.content) },
      responses: mapValues(responses, (each) => ('$ref' in each ? each : this.answer(each))),
    };
  }

  answer({ description, content }: OpenApiResponse): OpenApiResponse {
    return { description, content: content && this.content(content) };
  }

  private content(content: Content): Content {
    return mapValues(content, ({ schema }) => ({ schema: schema && this.schema(schema) }));
  }

  private parameter({ schema: { $id, ...schema }, ...parameter }: Parameter): Parameter | Reference {
    if (!$id) return { ...parameter, schema };
    this.parameters[$id] ??= { ...parameter, schema };
    return { $ref: `#/components/parameters/${$id}` };
  }

  private schema({ $id, items, properties, anyOf, ...rest }: Schema): Schema {
    const expanded = (): Schema => ({
      ...rest,
      items: items && this.schema(items),
      properties: properties && mapValues(properties, (each) => this.schema(each)),
      anyOf: anyOf?.map((each) => this.schema(each)),
    });
    if (!$id) return expanded();
    const name = $id
      .replaceAll('/', '.')
      .replace(/[^\w.]/g, (letter) => `-${letter.charCodeAt(0).toString(16)}`);
    this.schemas[name] ??= expanded();
    return { $ref: `#/components/schemas/${name}` };
  }
}
