// The Standard PHP Library's exceptions, interfaces and structures. Its functions are in stdlib/php/core, and its other
// classes in spl_iterators and spl_files.
#include "vm/sdk/builtin.h"

namespace minphp {

extern const Builtins spl_list_builtins, spl_heap_builtins, spl_fixed_array_builtins, spl_array_object_builtins,
    spl_object_storage_builtins;

namespace {

constexpr auto recursive_iterator = builtin_table(member("abstract hasChildren(): tentative bool"),
                                                  member("abstract getChildren(): tentative ?RecursiveIterator"));
constexpr auto outer_iterator = builtin_table(member("abstract getInnerIterator(): tentative ?Iterator"));
constexpr auto seekable_iterator = builtin_table(member("abstract seek(int $offset): tentative void"));
constexpr auto observer = builtin_table(member("abstract update(SplSubject $subject): tentative void"));
constexpr auto subject = builtin_table(member("abstract attach(SplObserver $observer): tentative void"),
                                       member("abstract detach(SplObserver $observer): tentative void"),
                                       member("abstract notify(): tentative void"));

constexpr auto classes =
    builtin_table(builtin_class("class LogicException extends Exception"),
                  builtin_class("class BadFunctionCallException extends LogicException"),
                  builtin_class("class BadMethodCallException extends BadFunctionCallException"),
                  builtin_class("class DomainException extends LogicException"),
                  builtin_class("class InvalidArgumentException extends LogicException"),
                  builtin_class("class LengthException extends LogicException"),
                  builtin_class("class OutOfRangeException extends LogicException"),
                  builtin_class("class RuntimeException extends Exception"),
                  builtin_class("class OutOfBoundsException extends RuntimeException"),
                  builtin_class("class OverflowException extends RuntimeException"),
                  builtin_class("class RangeException extends RuntimeException"),
                  builtin_class("class UnderflowException extends RuntimeException"),
                  builtin_class("class UnexpectedValueException extends RuntimeException"),
                  builtin_class("interface RecursiveIterator extends Iterator", recursive_iterator),
                  builtin_class("interface OuterIterator extends Iterator", outer_iterator),
                  builtin_class("interface SeekableIterator extends Iterator", seekable_iterator),
                  builtin_class("interface SplObserver", observer), builtin_class("interface SplSubject", subject));

constexpr Builtins basics{.classes = classes};
constexpr std::array parts{&basics,
                           &spl_list_builtins,
                           &spl_heap_builtins,
                           &spl_fixed_array_builtins,
                           &spl_array_object_builtins,
                           &spl_object_storage_builtins};

}  // namespace

extern constexpr Module spl_module{"SPL", parts};

}  // namespace minphp
