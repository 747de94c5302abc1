(function_declaration name: (_) @name body: (_) @body) @function
(generator_function_declaration name: (_) @name body: (_) @body) @function
(method_definition name: (_) @name body: (_) @body) @function
(variable_declarator
  name: (identifier) @name
  value: [(arrow_function body: (_) @body) (function_expression body: (_) @body)]) @function
(class_declaration name: (_) @name) @class
[(arrow_function) (function_expression) (class_body)] @deferred
(class_declaration (class_heritage) body: (_) @hooks)
(object (method_definition) @hooks)
(export_statement "default") @hooks

(import_statement) @import
(import_statement source: (string) @module)
(import_clause (identifier) @default @local)
(namespace_import (identifier) @local)
(import_specifier name: (_) @imported @local !alias)
(import_specifier name: (_) @imported alias: (_) @local)
(export_statement source: (string) @module) @import
(export_statement "*" @wildcard)
(export_specifier name: (_) @imported)
((call_expression function: (identifier) @_callee arguments: (arguments . (string) @module .)) @import
  (#eq? @_callee "require"))
(call_expression function: (import) arguments: (arguments . (string) @module)) @import @deferred
(try_statement) @optional

(export_statement "default" @provides)
(export_specifier name: (_) @provides !alias)
(export_specifier alias: (_) @provides)
(namespace_export (_) @provides)
((export_statement
  declaration: [
    (function_declaration name: (_) @provides)
    (generator_function_declaration name: (_) @provides)
    (class_declaration name: (_) @provides)]) @_statement
  (#not-starts? @_statement "export default"))
(export_statement (lexical_declaration (variable_declarator name: (identifier) @provides)))
(export_statement (variable_declaration (variable_declarator name: (identifier) @provides)))
(export_statement (lexical_declaration (variable_declarator name: [(object_pattern) (array_pattern)] @open)))
(export_statement (variable_declaration (variable_declarator name: [(object_pattern) (array_pattern)] @open)))
