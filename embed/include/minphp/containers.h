// The conversions of what holds other values: optionals, variants, lists, sets, maps and tuples.
#pragma once

#include <array>
#include <deque>
#include <list>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <unordered_set>
#include <utility>
#include <variant>
#include <vector>

#include "minphp/scalars.h"

namespace minphp::api {

// Set it for a class of the standard library that you bind with Class<T>, such as std::mt19937.
template <typename T>
inline constexpr bool is_bound = false;

namespace detail {

// Says in which element the conversion failed.
[[gnu::cold]] Failure inside(const Value& key, const Error& error);
[[gnu::cold]] Failure in_key(const Value& key, const Error& error);
[[gnu::cold]] Failure wrong_size(std::size_t expected, std::size_t given);
// Whether the error is a limit or a fatal error, after which no other conversion should be tried.
bool ends_conversion(const Error& error);
// An empty array with room for so many appended elements, or for so many keys.
Result<Value> make_array(Engine& engine, std::size_t capacity);
Result<Value> make_map(Engine& engine, std::size_t capacity);
// A list of `size` elements, all of which the caller must write through `slots` before it uses the engine again.
Result<Value> make_unwritten_list(Engine& engine, std::size_t size, Slot*& slots);
// For an array of a live engine.
Elements elements_of(const Value& array);
Slot referred_to(const Slot& reference);
// The elements of an array, if they lie side by side. Otherwise empty.
std::span<const Slot> adjacent_elements(const Value& array);
// Takes the values, for an array that the host has just made. Many keys at a time are hashed quicker than one by one.
inline constexpr std::size_t keys_in_batch = 16;
Result<void> add_batch(Value& array, const std::string_view* keys, Value* values, std::size_t count);
// Nothing, if the value is a list of that many elements.
Failure check_list(const Value& value, std::size_t size);
std::string or_null(std::string type);

template <typename T, template <typename...> typename... Templates>
inline constexpr bool is_one_of = (is_one_of<T, Templates> || ...);
template <typename T, template <typename...> typename Template>
inline constexpr bool is_one_of<T, Template> = false;
template <template <typename...> typename Template, typename... Parameters>
inline constexpr bool is_one_of<Template<Parameters...>, Template> = true;

template <typename T>
inline constexpr bool is_std_array = false;
template <typename T, std::size_t size>
inline constexpr bool is_std_array<std::array<T, size>> = true;

template <typename T>
concept List = is_one_of<T, std::vector, std::deque, std::list> && !is_bound<T>;
template <typename T>
concept Set = is_one_of<T, std::set, std::multiset, std::unordered_set, std::unordered_multiset> && !is_bound<T>;
template <typename T>
concept Tuple = is_one_of<T, std::pair, std::tuple> && !is_bound<T>;
template <typename T>
concept FixedList = is_std_array<T> && !is_bound<T>;
template <typename T>
concept Map = !is_bound<T> && requires(T map) {
  typename T::key_type;
  typename T::mapped_type;
  map.begin();
};

// A list of the elements of `range`, which are moved from if `moves`.
template <bool moves = false, typename Range>
Result<Value> list_to_php(Engine& engine, Range& range) {
  using Element = typename std::remove_const_t<Range>::value_type;
  if constexpr (Arithmetic<Element>) {
    Slot* slot = nullptr;
    Result<Value> list = make_unwritten_list(engine, range.size(), slot);
    if (!list) return list;
    bool all_fit = true;
    for (const Element number : range) {
      all_fit &= fits_slot(number);
      *slot++ = slot_of(number);
    }
    if (!all_fit) list = out_of_range(0, INT64_MAX);
    return list;
  } else {
    Result<Value> list = make_array(engine, range.size());
    if (!list) return list;
    for (auto& element : range) {
      using Passed = std::conditional_t<moves, decltype(std::move(element)), const Element&>;
      if (Result<void> added = list->append(static_cast<Passed>(element)); !added) {
        list = std::move(added).failure();
        break;
      }
    }
    return list;
  }
}

// Calls `add` with each key and converted element. Unless `keeps_keys`, it may only read a key.
template <typename Element, bool keeps_keys = false, typename Add>
[[gnu::always_inline]] inline Result<void> read_elements(const Value& array, Add add) {
  Link* const link = Access::link(array);
  if (array.type() != Value::Type::Array || link->engine == nullptr) return mismatch("array", array);
  const auto read = [&add, link](const Value& key, const Value& value) __attribute__((always_inline)) -> Result<void> {
    link->converted_bytes += sizeof(Element);
    if (Failure failure = Conversion::check(*link)) return failure;
    Result<Element> element = value.as<Element>();
    if (!element) return inside(key, element.error());
    return add(key, std::move(*element));
  };
  if constexpr (Simple<Element> && !keeps_keys) {
    // No PHP code can run meanwhile.
    const Elements elements = elements_of(array);
    for (std::size_t position = 0; position < elements.end; ++position) {
      const Slot& slot = elements.values[position * elements.stride];
      if (slot.tag == Slot::nothing) continue;
      const Borrowed value(slot.tag == Slot::reference ? referred_to(slot) : Slot{slot.payload, slot.tag}, link);
      const Borrowed key(elements.key_at(position), link);
      if (Result<void> added = read(key.get(), value.get()); !added) return added;
    }
    return {};
  } else {
    return array.for_each(read);
  }
}

// The quick way to fill `numbers`, which has as many. False if some slot needs Convert to say what is wrong with it.
template <typename Numbers>
bool read_numbers(std::span<const Slot> slots, Numbers& numbers) {
  using T = typename Numbers::value_type;
  auto out = numbers.begin();
  for (const Slot& slot : slots) {
    if (holds<T>(slot)) [[likely]] {
      *out++ = number_in<T>(slot);
    } else if constexpr (std::floating_point<T>) {
      if (slot.tag != Slot::integer || !holds_exactly<T>(slot.payload)) return false;
      *out++ = static_cast<T>(slot.payload);
    } else {
      return false;
    }
  }
  return true;
}

// Gives `target` an element of a list.
template <typename T, typename Target>
Failure read_item(const Value& list, std::size_t index, Target& target) {
  Result<T> item = Access::element<T>(list, index);
  if (!item) return inside(static_cast<std::int64_t>(index), item.error());
  if constexpr (std::same_as<T, Target>) {
    target = std::move(*item);
  } else {
    target.emplace(std::move(*item));
  }
  return {};
}

template <typename T, std::size_t index>
using ItemType = std::remove_cv_t<std::tuple_element_t<index, T>>;

template <typename T, std::size_t... index>
Result<T> read_tuple(const Value& list, std::index_sequence<index...> /*indices*/) {
  [[maybe_unused]] std::tuple<std::optional<ItemType<T, index>>...> items;
  Failure failure = check_list(list, sizeof...(index));
  if (failure || ((failure = read_item<ItemType<T, index>>(list, index, std::get<index>(items))) || ...))
    return failure;
  return T{std::move(*std::get<index>(items))...};
}

template <typename T>
inline constexpr bool items_borrow = false;
template <template <typename...> typename Template, typename... Items>
inline constexpr bool items_borrow<Template<Items...>> = (Borrows<std::remove_cvref_t<Items>> || ...);

}  // namespace detail

template <typename T>
struct Convert<std::optional<T>> {
  static constexpr bool borrows = detail::Borrows<T>;
  static std::string php_type() { return detail::or_null(detail::php_type<T>()); }

  template <typename Optional>
  static Result<Value> to_php(Engine& engine, Optional&& optional) {
    if (!optional) return Value();
    return Convert<T>::to_php(engine, *std::forward<Optional>(optional));
  }
  static Result<std::optional<T>> from_php(const Value& value) {
    if (value.is_null()) return std::optional<T>();
    Result<T> present = value.as<T>();
    if (!present) return std::move(present).failure();
    return Result<std::optional<T>>(std::in_place, std::in_place, std::move(*present));
  }
};

// From PHP, the keys are dropped.
template <detail::List T>
struct Convert<T> {
  using Element = typename T::value_type;
  static constexpr std::string_view php_type = "array";
  static constexpr bool borrows = detail::Borrows<Element>;

  static Result<Value> to_php(Engine& engine, const T& list) { return detail::list_to_php(engine, list); }
  static Result<Value> to_php(Engine& engine, T&& list) { return detail::list_to_php<true>(engine, list); }
  static Result<T> from_php(const Value& value) {
    if constexpr (detail::Arithmetic<Element>) {
      if (const std::span<const detail::Slot> slots = detail::adjacent_elements(value); !slots.empty()) {
        detail::Access::link(value)->converted_bytes += slots.size() * sizeof(Element);
        T numbers(slots.size());
        if (detail::read_numbers(slots, numbers)) return numbers;
      }
    }
    T list;
    if constexpr (requires { list.reserve(0); }) {
      // A script must not have the host reserve gigabytes for a list whose first element is refused.
      constexpr std::size_t most_reserved_bytes = std::size_t{64} << 20;
      if (value.type() == Value::Type::Array)
        list.reserve(std::min(value.size(), most_reserved_bytes / sizeof(Element)));
    }
    const auto add = [&list](const Value& /*key*/, Element&& element) -> Result<void> {
      list.push_back(std::move(element));
      return {};
    };
    if (Result<void> read = detail::read_elements<Element>(value, add); !read) return std::move(read).failure();
    return list;
  }
};

// A list in PHP. From there the keys are dropped, and a value that comes twice is one member, unless it is a multiset.
template <detail::Set T>
struct Convert<T> {
  using Element = typename T::value_type;
  static constexpr std::string_view php_type = "array";
  static constexpr bool borrows = detail::Borrows<Element>;

  static Result<Value> to_php(Engine& engine, const T& set) { return detail::list_to_php(engine, set); }
  static Result<T> from_php(const Value& value) {
    T set;
    const auto add = [&set](const Value& /*key*/, Element&& element) -> Result<void> {
      set.insert(set.end(), std::move(element));
      return {};
    };
    if (Result<void> read = detail::read_elements<Element>(value, add); !read) return std::move(read).failure();
    return set;
  }
};

// A std::pair or a std::tuple is a list of exactly its size.
template <detail::Tuple T>
struct Convert<T> {
  static constexpr std::string_view php_type = "array";
  static constexpr bool borrows = detail::items_borrow<T>;

  template <typename Given = T>
  static Result<Value> to_php(Engine& engine, Given&& tuple) {
    Result<Value> list = detail::make_array(engine, std::tuple_size_v<T>);
    [[maybe_unused]] const auto add = [&list]<typename Item>(Item&& item) {
      if (!list) return;
      if (Result<void> added = list->append(std::forward<Item>(item)); !added) list = std::move(added).failure();
    };
    std::apply([&]<typename... Items>(Items&&... items) { (add(std::forward<Items>(items)), ...); },
               std::forward<Given>(tuple));
    return list;
  }
  static Result<T> from_php(const Value& value) {
    return detail::read_tuple<T>(value, std::make_index_sequence<std::tuple_size_v<T>>());
  }
};

// So is a std::array.
template <detail::FixedList T>
struct Convert<T> {
  using Element = typename T::value_type;
  static constexpr std::string_view php_type = "array";
  static constexpr bool borrows = detail::Borrows<Element>;

  static Result<Value> to_php(Engine& engine, const T& list) { return detail::list_to_php(engine, list); }
  static Result<T> from_php(const Value& value) {
    if constexpr (std::default_initializable<Element> && std::movable<Element>) {
      T list{};
      if (detail::Failure failure = detail::check_list(value, list.size())) return failure;
      if constexpr (detail::Arithmetic<Element>) {
        const std::span<const detail::Slot> slots = detail::adjacent_elements(value);
        if (!slots.empty() && detail::read_numbers(slots, list)) return list;
      }
      for (std::size_t index = 0; index != list.size(); ++index) {
        if (detail::Failure failure = detail::read_item<Element>(value, index, list[index])) return failure;
      }
      return list;
    } else {
      return detail::read_tuple<T>(value, std::make_index_sequence<std::tuple_size_v<T>>());
    }
  }
};

// std::map, std::unordered_map and their like. Two keys that would become one are an error.
template <detail::Map T>
struct Convert<T> {
  using KeyType = typename T::key_type;
  using Element = typename T::mapped_type;
  static constexpr std::string_view php_type = "array";
  static constexpr bool borrows = detail::Borrows<KeyType> || detail::Borrows<Element>;

  static Result<Value> to_php(Engine& engine, const T& map) {
    Result<Value> array = detail::make_map(engine, map.size());
    if (!array) return array;
    if (Result<void> filled = fill(*array, map); !filled) return std::move(filled).failure();
    if (array->size() != static_cast<std::size_t>(map.size())) return repeated_key();
    return array;
  }
  static Result<T> from_php(const Value& value) {
    T map;
    if constexpr (requires { map.reserve(0); }) {
      if (value.type() == Value::Type::Array) map.reserve(value.size());
    }
    const auto add = [&map](const Value& key, Element&& element) -> Result<void> {
      if constexpr (std::is_same_v<KeyType, std::string>) {
        // PHP has turned the key "12" into 12.
        if (key.type() == Value::Type::Int) {
          insert(map, std::to_string(detail::Access::slot(key).payload), std::move(element));
        } else {
          const std::string_view text = detail::text_in(detail::Access::slot(key));
          detail::Access::link(key)->converted_bytes += text.size();
          insert(map, text, std::move(element));
        }
      } else {
        Result<KeyType> converted = key.as<KeyType>();
        if (!converted) return detail::in_key(key, converted.error());
        insert(map, std::move(*converted), std::move(element));
      }
      return {};
    };
    constexpr bool keeps_keys = !detail::Simple<KeyType> || std::is_same_v<KeyType, Value>;
    Result<void> read = detail::read_elements<Element, keeps_keys>(value, add);
    if (!read) return std::move(read).failure();
    if (static_cast<std::size_t>(map.size()) != value.size()) return repeated_key();
    return map;
  }

 private:
  static detail::Failure repeated_key() { return detail::unfit("must not have the same key twice"); }

  static Result<void> fill(Value& array, const T& map) {
    if constexpr (std::is_same_v<KeyType, std::string> || std::is_same_v<KeyType, std::string_view>) {
      if (static_cast<std::size_t>(map.size()) > 2 * detail::keys_in_batch) return fill_in_batches(array, map);
    }
    for (const auto& [key, element] : map) {
      if (Result<void> added = array.set(key_to_php(key), element); !added) return added;
    }
    return {};
  }

  static Result<void> fill_in_batches(Value& array, const T& map) {
    std::array<std::string_view, detail::keys_in_batch> keys;
    std::array<Value, detail::keys_in_batch> values;
    std::size_t count = 0;
    for (const auto& [key, element] : map) {
      Result<Value> converted = detail::to_php(detail::Access::link(array), element);
      if (!converted) return std::move(converted).failure();
      keys[count] = key;
      values[count] = std::move(*converted);
      if (++count < keys.size()) continue;
      Result<void> added = detail::add_batch(array, keys.data(), values.data(), std::exchange(count, 0));
      if (!added) return added;
    }
    return detail::add_batch(array, keys.data(), values.data(), count);
  }

  static Key key_to_php(const KeyType& key) {
    if constexpr (std::is_enum_v<KeyType>) {
      return static_cast<std::underlying_type_t<KeyType>>(key);
    } else if constexpr (std::is_convertible_v<const KeyType&, Key>) {
      return key;
    } else {
      static_assert(std::is_enum_v<KeyType>, "minphp: the keys of a PHP array are integers or strings");
      return 0;
    }
  }

  // What has come from a sorted map is still in order.
  template <typename Given>
  static void insert(T& map, Given&& key, Element&& element) {
    if constexpr (requires { typename T::node_type; }) {
      map.emplace_hint(map.end(), std::forward<Given>(key), std::move(element));
    } else {
      map.emplace(KeyType(std::forward<Given>(key)), std::move(element));
    }
  }
};

// From PHP, the first alternative of the value's own type wins, and then the first that the value converts to.
template <typename... Alternatives>
struct Convert<std::variant<Alternatives...>> {
  using Variant = std::variant<Alternatives...>;
  static constexpr bool borrows = detail::items_borrow<Variant>;

  static Result<Value> to_php(Engine& engine, const Variant& variant) {
    if (variant.valueless_by_exception()) return detail::unfit("must hold one of its alternatives");
    return std::visit([&engine]<typename T>(const T& held) { return Convert<T>::to_php(engine, held); }, variant);
  }
  static Result<Variant> from_php(const Value& value) {
    constexpr std::array<std::string_view, 6> plain_names{"null", "bool", "int", "float", "string", "array"};
    const auto type = static_cast<std::size_t>(value.type());
    const std::string other_name = type < plain_names.size() ? std::string() : value.type_name();
    const std::string_view name = type < plain_names.size() ? plain_names[type] : other_name;
    std::optional<Result<Variant>> found;
    if (((is_named<Alternatives>(name) && take<Alternatives>(value, found)) || ...) ||
        ((!is_named<Alternatives>(name) && take<Alternatives>(value, found)) || ...)) {
      return std::move(*found);
    }
    std::string expected;
    ((expected += (expected.empty() ? "" : "|") + detail::php_type<Alternatives>()), ...);
    return detail::mismatch(expected, value);
  }

 private:
  template <typename T>
  static bool is_named(std::string_view name) {
    if constexpr (requires { std::string_view(Convert<T>::php_type); }) {
      return std::string_view(Convert<T>::php_type) == name;
    } else {
      return detail::php_type<T>() == name;
    }
  }

  // A limit that has been passed says nothing about the alternative, and ends the search.
  template <typename T>
  static bool take(const Value& value, std::optional<Result<Variant>>& found) {
    Result<T> converted = value.as<T>();
    if (converted) {
      found.emplace(std::in_place, std::in_place_type<T>, std::move(*converted));
    } else if (detail::ends_conversion(converted.error())) {
      found.emplace(std::move(converted).failure());
    }
    return found.has_value();
  }
};

}  // namespace minphp::api
