/** The parts of OpenAPI 3.1 that the server writes and the browser reads. */
import type { Scalar } from './json.ts';

export const JSON_TYPE = 'application/json';

export interface Schema {
  /** The name under which the schema is listed in the document's components. */
  $id?: string;
  $ref?: string;
  title?: string;
  description?: string;
  type?: string | string[];
  enum?: (Scalar | null)[];
  format?: string;
  pattern?: string;
  contentMediaType?: string;
  default?: Scalar;
  minimum?: number;
  maximum?: number;
  maxLength?: number;
  maxItems?: number;
  items?: Schema;
  properties?: Properties;
  required?: string[];
  additionalProperties?: boolean;
  anyOf?: Schema[];
}

export type Properties = Record<string, Schema>;

export interface Reference {
  $ref: string;
}

export interface Parameter {
  name: string;
  in: 'query' | 'path' | 'header';
  required?: boolean;
  description?: string;
  schema: Schema;
}

/** By media type. */
export type Content = Record<string, { schema?: Schema }>;

export interface OpenApiResponse {
  description: string;
  content?: Content;
}

export interface Operation {
  operationId: string;
  tags: string[];
  summary?: string;
  description?: string;
  security?: Record<string, []>[];
  parameters: (Parameter | Reference)[];
  requestBody?: { required: true; content: Content };
  responses: Record<string, OpenApiResponse | Reference>;
  /** The pages that it serves, each with the parameters that select it. */
  'x-pages'?: { id: string; title: string; params: Record<string, string> }[];
}

export interface OpenApi {
  openapi: string;
  info: { title: string; version: string; description: string };
  security: Operation['security'];
  tags: { name: string }[];
  /** Keyed by path, then by lower-case method. */
  paths: Record<string, Record<string, Operation>>;
  components: {
    schemas: Properties;
    parameters: Record<string, Parameter>;
    responses: Record<string, OpenApiResponse>;
    securitySchemes: Record<string, { type: 'http'; scheme: 'bearer'; description: string }>;
  };
}
