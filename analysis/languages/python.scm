(function_definition name: (identifier) @name @provides body: (block) @body) @function
(class_definition name: (identifier) @name @provides) @class
(decorated_definition) @hooks
(class_definition superclasses: (argument_list) body: (block) @hooks)

(import_statement name: (dotted_name . (identifier) @provides @local) @import @module)
(import_statement name: (aliased_import name: (_) @module alias: (_) @provides @local) @import)
(import_from_statement module_name: (_) @module) @import
(import_from_statement name: (dotted_name) @imported @provides @local)
(import_from_statement name: (aliased_import name: (_) @imported alias: (_) @provides @local))
(wildcard_import) @wildcard

(if_statement condition: (_) @_test consequence: (_) @deferred (#contains? @_test "TYPE_CHECKING" "__main__"))
((if_statement condition: (_) @_test) @optional (#contains? @_test "sys." "os." "version" "platform"))
[(try_statement) (with_statement)] @optional

(assignment left: (identifier) @provides)
(pattern_list (identifier) @provides)
(tuple_pattern (identifier) @provides)
(list_pattern (identifier) @provides)
(list_splat_pattern (identifier) @provides)
(for_statement left: (identifier) @provides)
(as_pattern_target (identifier) @provides)
(named_expression name: (identifier) @provides)
(type_alias_statement . (type [(identifier) @provides (generic_type (identifier) @provides)]))
(global_statement (identifier) @global)
