(package_declaration [(identifier) (scoped_identifier)] @package)
(class_declaration name: (_) @name @provides) @class
(interface_declaration name: (_) @name @provides) @class
(enum_declaration name: (_) @name @provides) @class
(record_declaration name: (_) @name @provides) @class
(annotation_type_declaration name: (_) @name @provides) @class
(method_declaration name: (_) @name body: (_) @body) @function
(constructor_declaration name: (_) @name body: (_) @body) @function @hooks
(method_declaration (modifiers [(annotation) (marker_annotation)])) @hooks

(import_declaration [(identifier) (scoped_identifier)] @module) @import
(import_declaration (scoped_identifier name: (_) @local))
(asterisk) @wildcard
