// The JavaScript API for formulas.

export {};
