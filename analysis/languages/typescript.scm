; On top of javascript.scm.
(abstract_class_declaration name: (_) @name) @class
(internal_module name: (_) @name) @scope
(public_field_definition name: (_) @name value: (arrow_function body: (_) @body)) @function

(import_statement "type") @deferred
(export_statement "type") @deferred
(import_require_clause source: (string) @module)
(ambient_declaration (module)) @optional @deferred @open

(export_statement "=" @open)
(export_statement (ambient_declaration) @open)
(export_statement (import_alias) @open)
(export_statement
  declaration: [
    (abstract_class_declaration name: (_) @provides)
    (function_signature name: (_) @provides)
    (enum_declaration name: (_) @provides)
    (internal_module name: (_) @provides)
    (module name: (_) @provides)
    (interface_declaration name: (_) @provides.type)
    (type_alias_declaration name: (_) @provides.type)])
