// The JavaScript API for tables.

export {};
