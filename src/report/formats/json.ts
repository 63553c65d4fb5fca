export { jsonText as render } from '../json-text.ts';
