// The JavaScript API for knowledge.

export {};
