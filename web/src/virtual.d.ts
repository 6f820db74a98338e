// The modules that `build/manual.ts` makes.

declare module "virtual:manual" {
  export const pages: import("../build/manual").ManualPage[];
}

declare module "virtual:book-order" {
  export const bookOrder: string[];
}
