// Makes a value into whatever type of C++ the student declared, and back. `N` is the number of fields
// that the signature's tuple has, for a struct that stands for it.

#include <cxxabi.h>
#include <iostream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <type_traits>
#include <typeinfo>
#include <utility>
#include <vector>

namespace gabarito {

struct Pointer {
    void *address;
    template <class T> operator T *() const { return (T *)address; }
};

// Room for so many items. Those that have a constructor cannot be made of bytes.
struct Block {
    void *(*maker)(long, gabarito_size);
    long count;
    template <class T> operator T *() const {
        if constexpr (std::is_trivially_copyable_v<T> || !std::is_default_constructible_v<T>) return (T *)maker(count, sizeof(T));
        else return new T[count]();
    }
};

struct Unfit {};

#define GABARITO_TRAIT(name, ...)                                 \
    template <class T, class = void> constexpr bool name = false; \
    template <class T> constexpr bool name<T, std::void_t<__VA_ARGS__>> = true;
GABARITO_TRAIT(is_text, typename T::traits_type)
GABARITO_TRAIT(is_map, typename T::mapped_type)
GABARITO_TRAIT(is_set, typename T::key_type)
GABARITO_TRAIT(is_optional, decltype(std::declval<T &>().has_value()))
GABARITO_TRAIT(is_range, decltype(std::declval<T &>().begin()))
GABARITO_TRAIT(can_grow, decltype(std::declval<T &>().clear()))
GABARITO_TRAIT(is_span, typename T::element_type, decltype(T::extent))
GABARITO_TRAIT(is_tuple, decltype(std::tuple_size<T>::value))

template <int N, class T> T take(gabarito_value value);

template <int N> struct Field {
    gabarito_value value;
    template <class T> operator T() const { return take<N, T>(value); }
};

template <int N, class T, std::size_t... At> T take_fields(gabarito_value value, std::index_sequence<At...>) {
    if (gabarito_count(value) != sizeof...(At)) throw Unfit{};
    if constexpr (is_tuple<T>) return T{take<N, std::tuple_element_t<At, T>>(gabarito_item(value, At))...};
    else return T{Field<N>{gabarito_item(value, At)}...};
}

template <int N, class T> T take(gabarito_value value) {
    char tag = gabarito_tag(value);
    long count = gabarito_count(value);
    auto require = [](bool fits) { if (!fits) throw Unfit{}; };
    if constexpr (is_optional<T>) {
        return tag == 'n' ? T() : T(take<N, typename T::value_type>(value));
    } else if constexpr (is_text<T>) {
        return require(tag == 's'), T(gabarito_text(value), count);
    } else if constexpr (std::is_arithmetic_v<T>) {
        require(tag == 's' ? sizeof(T) == 1 && count == 1 : tag == 'i' || tag == 'd' || tag == 't' || tag == 'f');
        return tag == 's' ? T(*gabarito_text(value)) : tag == 'd' ? T(gabarito_real(value)) : T(gabarito_whole(value));
    } else if constexpr (is_span<T>) {
        using Items = std::vector<typename T::value_type>;
        return T(*new Items(take<N, Items>(value)));
    } else if constexpr (is_map<T>) {
        T map;
        require(tag == 'm');
        for (long at = 0; at < count; at += 2)
            map.emplace(take<N, typename T::key_type>(gabarito_item(value, at)), take<N, typename T::mapped_type>(gabarito_item(value, at + 1)));
        return map;
    } else if constexpr (can_grow<T>) {
        T items;
        require(tag == 'l' || tag == 'u' || tag == 'e');
        for (long at = 0; at < count; at++) items.insert(items.end(), take<N, typename T::value_type>(gabarito_item(value, at)));
        return items;
    } else if constexpr (is_tuple<T>) {
        return take_fields<N, T>(value, std::make_index_sequence<std::tuple_size<T>::value>());
    } else if constexpr (N > 0 && std::is_class_v<T>) {
        return take_fields<N, T>(value, std::make_index_sequence<N>());
    } else {
        throw Unfit{};
    }
}

inline std::string name_of(const std::type_info &type) {
    const char *name = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    return name ? name : type.name();
}

template <int N, class T> void put(const T &value) {
    auto put_fields = [](const auto &...fields) { gabarito_open('u', sizeof...(fields)), (put<N>(fields), ...); };
    if constexpr (std::is_same_v<T, bool>) gabarito_put_word(value ? "t" : "f");
    else if constexpr (std::is_same_v<T, char>) gabarito_put_text('s', &value, 1);
    else if constexpr (std::is_arithmetic_v<T>) GABARITO_PUT_NUMBER(value);
    else if constexpr (std::is_convertible_v<T, const char *>) gabarito_put_text('s', value, -1);
    else if constexpr (is_text<T>) gabarito_put_text('s', value.data() ? value.data() : "", value.size());
    else if constexpr (is_optional<T> || std::is_pointer_v<T>) value ? put<N>(*value) : gabarito_put_word("n");
    else if constexpr (is_range<T>) {
        if (!gabarito_open(is_map<T> ? 'm' : is_set<T> ? 'e' : 'l', value.size())) return;
        for (const auto &item : value) {
            if constexpr (is_map<T>) put<N>(item.first), put<N>(item.second);
            else put<N, typename T::value_type>(item);
        }
    } else if constexpr (is_tuple<T>) std::apply(put_fields, value);
    else if constexpr (N == 2 && std::is_class_v<T>) { auto &[a, b] = value; put_fields(a, b); }
    else if constexpr (N == 3 && std::is_class_v<T>) { auto &[a, b, c] = value; put_fields(a, b, c); }
    else if constexpr (N == 4 && std::is_class_v<T>) { auto &[a, b, c, d] = value; put_fields(a, b, c, d); }
    else gabarito_put_text('o', name_of(typeid(T)).c_str(), -1);
}

// Replies with the exception that is being handled, as the runtime would print it. A function that
// was `declared` so did not throw it, if its arguments could not be made.
inline void put_exception(const char *declared) {
    std::string name = name_of(*abi::__cxa_current_exception_type()), what;
    std::vector<std::string> lineage = {name.substr(name.rfind(':') + 1)};
    auto put_kind = [](const char *kind) { gabarito_put_text('s', kind, -1); };
    try {
        throw;
    } catch (const Unfit &) {
        return put_kind("unfit"), put_kind(declared), gabarito_put_word("l0");
    } catch (const std::exception &error) {
        what = "\n  what():  " + std::string(error.what()).substr(0, 1000);
#define GABARITO_BASE(base) if (dynamic_cast<const std::base *>(&error)) lineage.push_back(#base);
        GABARITO_BASE(invalid_argument) GABARITO_BASE(out_of_range) GABARITO_BASE(logic_error)
        GABARITO_BASE(runtime_error) GABARITO_BASE(bad_alloc) GABARITO_BASE(exception)
    } catch (...) {
    }
    lineage.insert(lineage.begin(), "terminate called after throwing an instance of '" + name + "'" + what + "\n");
    put_kind("raised"), put<0>(lineage), gabarito_put_word("l0");
}

struct Flush {
    ~Flush() { std::cout.flush(); }
};

}  // namespace gabarito
