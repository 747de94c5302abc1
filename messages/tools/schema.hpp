#pragma once

#include "messages/json.hpp"
#include "messages/json_writer.hpp"
#include "messages/tools/declaration.hpp"

/// JSON Schema for a declaration: flat, with one type for each property, as every client accepts.
namespace dibs::tools {

inline json::object of_type(std::string_view type) {
  json::object schema;
  schema["type"] = type;
  return schema;
}

template <class T>
json::value as_json(const T& value) {
  return json::parse(to_json(value, JsonStyle::reply()));
}

template <class T>
json::object schema_of(const Bounds& bounds = {});

template <class T>
json::object object_schema() {
  json::object properties;
  json::array required_names;
  const T defaults{};
  for_each_field<T>([&]<class F>(const F& field) {
    if (!field.is_listed) return;
    using Value = typename F::Value;
    json::object property = schema_of<Value>(field.bounds);
    if (!field.help.empty()) property["description"] = field.help;
    if (field.is_required) {
      required_names.emplace_back(field.name);
    } else if constexpr (!is_a<Value, std::optional> && !List<Value> && !Declared<Value>) {
      if (defaults.*field.member != Value{} || NamedEnum<Value>) {
        property["default"] = as_json(defaults.*field.member);
      }
    }
    properties[field.name] = std::move(property);
  });
  json::object schema{{"type", "object"}, {"properties", std::move(properties)}};
  if (!required_names.empty()) schema["required"] = std::move(required_names);
  return schema;
}

template <class T>
json::object schema_of(const Bounds& bounds) {
  if constexpr (is_a<T, std::optional>) {
    return schema_of<typename T::value_type>(bounds);
  } else if constexpr (std::is_same_v<T, bool>) {
    return of_type("boolean");
  } else if constexpr (std::is_arithmetic_v<T>) {
    json::object schema = of_type(std::is_integral_v<T> ? "integer" : "number");
    // Bounds that no caller would meet are not worth a model's attention.
    if (bounds.least > 0) schema["minimum"] = as_json(bounds.least);
    if (bounds.most < limits::minutes) schema["maximum"] = as_json(bounds.most);
    return schema;
  } else if constexpr (NamedEnum<T>) {
    return {{"type", "string"}, {"enum", json::value_from(names_of(T{}))}};
  } else if constexpr (List<T>) {
    return {{"type", "array"}, {"items", schema_of<typename T::value_type>(bounds)}};
  } else if constexpr (Declared<T>) {
    return object_schema<T>();
  } else {
    return of_type("string");
  }
}

}  // namespace dibs::tools
