// The JavaScript API for reasoning.

export {};
