(package_clause (package_identifier) @package)
(function_declaration name: (_) @name body: (_) @body) @function
(function_declaration name: (_) @provides)
(method_declaration
  receiver: (parameter_list
    (parameter_declaration
      type: [
        (type_identifier) @owner
        (generic_type type: (_) @owner)
        (pointer_type [(type_identifier) @owner (generic_type type: (_) @owner)])]))
  name: (_) @name
  body: (_) @body) @function @hooks
(type_spec name: (_) @name @provides) @class
(type_alias name: (_) @provides)
(const_spec (identifier) @provides)
(var_spec (identifier) @provides)

(import_spec path: (_) @module) @import
(import_spec name: (_) @local)
