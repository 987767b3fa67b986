// Checks the Kubernetes objects on standard input against their schemas, and prints them as JSON.
import { readFileSync } from "node:fs";
import process from "node:process";

import { parseAllDocuments } from "yaml";

const objects = parseAllDocuments(readFileSync(0, "utf8")).map((document) => document.toJS());
for (const object of objects) {
  const { [object.kind]: Model } = await import(`kubernetes-models/${object.apiVersion}`);
  new Model(object).validate();
}
process.stdout.write(JSON.stringify(objects));
