/** The package's main module also loads Node's `path`, so the browser imports the bundle itself. */
declare module 'swagger-ui-dist/swagger-ui-es-bundle.js' {
  export interface SwaggerSystem {
    specActions: { updateSpec(text: string): void };
  }

  export default function SwaggerUI(options: object): SwaggerSystem;
}
