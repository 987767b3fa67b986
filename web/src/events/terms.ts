/** Writing terms of a search. Only the server reads them: see sql/search/syntax.sql. */

function quotedUnless(plain: RegExp, text: string): string {
  return plain.test(text) ? text : `"${text.replace(/["\\]/g, "\\$&")}"`;
}

export function fieldName(name: string): string {
  return quotedUnless(/^[a-z_@][\w./-]*$/i, name);
}

export function equalityTerm(field: string, value: string): string {
  return `${fieldName(field)}=${quotedUnless(/^\w[\w.-]*$|^\/[\w./-]*$/, value)}`;
}

export function withTerm(search: string, term: string): string {
  return `${/\bOR\b/.test(search) ? `(${search})` : search} ${term}`.trim();
}
