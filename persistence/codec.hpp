#pragma once

#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>

#include <memory>
#include <stdexcept>
#include <string>

#include "messages/described.hpp"
#include "messages/ids.hpp"
#include "messages/time.hpp"
#include "messages/vocabulary.hpp"

/// The stored form of every described value, in the wire format of Protocol Buffers. A struct's
/// fields are numbered from one, bases first; a variant has the one field that its alternative
/// numbers; an enum is its number. So members, alternatives and enum values may be added at the end
/// only, and old records then still read. A struct with nothing set is stored as absent.
namespace dibs::persistence {

namespace detail {

using protozero::pbf_tag_type;
using protozero::pbf_wire_type;

template <class T>
void write_fields(protozero::pbf_writer& out, const T& value);

template <class T>
void write_field(protozero::pbf_writer& out, pbf_tag_type tag, const T& value) {
  if constexpr (std::is_same_v<T, double>) {
    out.add_double(tag, value);
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    out.add_uint64(tag, static_cast<std::uint64_t>(value));
  } else if constexpr (std::is_same_v<T, std::string>) {
    out.add_string(tag, value);
  } else if constexpr (std::is_same_v<T, Instant>) {
    write_field(out, tag, value.time_since_epoch().count());
  } else if constexpr (is_id<T>) {
    write_field(out, tag, value.value);
  } else if constexpr (is_a<T, std::optional> || is_a<T, std::shared_ptr>) {
    if (value) write_field(out, tag, *value);
  } else if constexpr (List<T>) {
    for (const auto& item : value) write_field(out, tag, item);
  } else {
    protozero::pbf_writer nested{out, tag};
    write_fields(nested, value);
  }
}

template <class T>
void write_fields(protozero::pbf_writer& out, const T& value) {
  if constexpr (is_a<T, std::variant>) {
    std::visit([&](const auto& chosen) { write_field(out, value.index() + 1, chosen); }, value);
  } else if constexpr (List<T>) {
    write_field(out, 1, value);
  } else {
    pbf_tag_type tag = 0;
    for_each_part(value, [&](const auto& part) { write_field(out, ++tag, part); });
  }
}

inline void require(bool is_as_written) {
  if (!is_as_written)
    throw std::runtime_error("the store holds a record that this dibs cannot read");
}

template <class T>
void read_fields(protozero::pbf_reader in, T& value);

template <class T>
void read_field(protozero::pbf_reader& in, T& value) {
  if constexpr (std::is_same_v<T, double>) {
    require(in.wire_type() == pbf_wire_type::fixed64);
    value = in.get_double();
  } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
    require(in.wire_type() == pbf_wire_type::varint);
    const std::uint64_t number = in.get_uint64();
    if constexpr (NamedEnum<T>) require(number < names_of(value).size());
    value = static_cast<T>(number);
  } else if constexpr (std::is_same_v<T, Instant>) {
    Duration::rep count = 0;
    read_field(in, count);
    value = Instant{Duration{count}};
  } else if constexpr (is_id<T>) {
    read_field(in, value.value);
  } else if constexpr (is_a<T, std::optional>) {
    read_field(in, value.emplace());
  } else if constexpr (is_a<T, std::shared_ptr>) {
    auto target = std::make_shared<std::remove_const_t<typename T::element_type>>();
    read_field(in, *target);
    value = std::move(target);
  } else if constexpr (List<T>) {
    read_field(in, value.emplace_back());
  } else {
    require(in.wire_type() == pbf_wire_type::length_delimited);
    if constexpr (std::is_same_v<T, std::string>) {
      value = in.get_string();
    } else {
      read_fields(in.get_message(), value);
    }
  }
}

template <class T>
void read_fields(protozero::pbf_reader in, T& value) {
  while (in.next()) {
    const std::size_t index = in.tag() - 1;
    if constexpr (is_a<T, std::variant>) {
      require(index < std::variant_size_v<T>);
      boost::mp11::mp_with_index<std::variant_size_v<T>>(
          index, [&](auto chosen) { read_field(in, value.template emplace<chosen>()); });
    } else if constexpr (List<T>) {
      read_field(in, value);
    } else {
      require(index < part_count<T>);
      std::size_t next = 0;
      for_each_part(value, [&](auto& part) {
        if (next++ == index) read_field(in, part);
      });
    }
  }
}

}  // namespace detail

/// Replaces `bytes`, whose memory can so be used again. `value` is a struct, variant or list.
template <class T>
const std::string& encode(const T& value, std::string& bytes) {
  bytes.clear();
  protozero::pbf_writer out{bytes};
  detail::write_fields(out, value);
  return bytes;
}

/// Throws on anything that `encode` would not have written.
template <class T>
T decode(std::string_view bytes) {
  T value{};
  detail::read_fields(protozero::pbf_reader{bytes.data(), bytes.size()}, value);
  return value;
}

}  // namespace dibs::persistence
