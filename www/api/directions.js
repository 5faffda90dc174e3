// The JavaScript API for directions.

export {};
