(function_item name: (_) @name @provides body: (_) @body) @function
(struct_item name: (_) @name @provides) @class
(enum_item name: (_) @name @provides) @class
(trait_item name: (_) @name @provides) @class
(impl_item type: [(type_identifier) @name (generic_type type: (_) @name)]) @class
(impl_item trait: (_)) @hooks
(mod_item name: (_) @name @provides body: (_)) @scope
(union_item name: (_) @provides)
(type_item name: (_) @provides)
(const_item name: (_) @provides)
(static_item name: (_) @provides)
(function_signature_item name: (_) @provides)
(macro_definition name: (_) @provides)
(extern_crate_declaration (identifier) @provides)

(mod_item name: (_) @module @child @provides !body) @import
(use_declaration argument: (_) @module) @import

(attribute_item) @generates
(source_file (macro_invocation) @open)
(source_file (expression_statement (macro_invocation) @open))

((attribute_item) @_attribute . (function_item) @test (#contains? @_attribute "test]" "(test)]"))
((attribute_item) @_attribute . (mod_item !body) @optional (#contains? @_attribute "path"))
