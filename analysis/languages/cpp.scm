; On top of c.scm.
(function_definition
  declarator: (reference_declarator (function_declarator declarator: (_) @name))
  body: (_) @body) @function
(class_specifier name: (_) @name body: (_)) @class
(class_specifier (base_class_clause) body: (_) @hooks)
