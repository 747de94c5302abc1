import js from '@eslint/js';
import globals from 'globals';

export default [
  { ignores: ['build/', '.cache/'] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.nodeBuiltin },
    rules: { eqeqeq: 'error', 'no-shadow': 'error', 'no-var': 'error', 'prefer-const': 'error' },
  },
  {
    files: ['transports/board/page/*.js', 'tests/board/**', 'bench/board_viewer.mjs'],
    languageOptions: { globals: globals.browser },
  },
];
