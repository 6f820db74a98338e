import typescript from "typescript-eslint";

export default [
  { ignores: ["dist", "*.mjs"] },
  ...typescript.configs.strictTypeChecked,
  { languageOptions: { parserOptions: { projectService: true } } },
];
