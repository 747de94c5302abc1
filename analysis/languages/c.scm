(function_definition
  declarator: [
    (function_declarator declarator: (_) @name)
    (pointer_declarator declarator: (function_declarator declarator: (_) @name))]
  body: (_) @body) @function
(struct_specifier name: (_) @name body: (_)) @class

(preproc_include path: (_) @module) @import
