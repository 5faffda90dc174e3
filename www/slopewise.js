// The JavaScript API. Every call runs in the workers; a refusal is an Error whose message names the cause.

export * from "./api/tables.js";
export * from "./api/directions.js";
export * from "./api/formulas.js";
export * from "./api/reasoning.js";
export * from "./api/knowledge.js";
