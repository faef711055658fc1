/** The package's main module also loads Node's `path`, so the browser imports the bundle itself. */
declare module 'swagger-ui-dist/swagger-ui-es-bundle.js' {
  export default function SwaggerUI(options: object): unknown;
}
