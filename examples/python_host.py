"""A host in Python, on the C API through ctypes: python3 python_host.py /usr/lib/x86_64-linux-gnu/libminphp.so"""

import ctypes
import sys
from collections.abc import Callable, Iterator
from ctypes import CFUNCTYPE, POINTER, byref, c_char_p, c_double, c_int, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

Handle = c_uint64
Handles = POINTER(Handle)
HostFunction = CFUNCTYPE(c_int, Handle, c_void_p, Handles, c_size_t, Handles)
Visitor = CFUNCTYPE(c_int, Handle, c_void_p, Handle, Handle)
OK = 0
NULL, BOOL, INT, FLOAT, STRING, ARRAY = range(6)

library = ctypes.CDLL(sys.argv[1])
library.minphp_error_class.restype = library.minphp_error_message.restype = c_char_p
library.minphp_throw.argtypes = [c_char_p, c_char_p, c_int64]


class PhpError(Exception):
    def __init__(self) -> None:
        parts = library.minphp_error_class(), library.minphp_error_message()
        super().__init__(": ".join(part.decode() for part in parts if part))


def declare(name: str, *parameters: Any) -> Callable[..., int]:
    """One of the API's functions, which raises PhpError if it fails."""
    function = getattr(library, f"minphp_{name}")
    gives_handle = name.startswith("new_")
    function.argtypes = [Handle, *parameters]
    function.restype = Handle if gives_handle else c_int

    def checked(*arguments: Any) -> int:
        result: int = function(*arguments)
        if result == 0 if gives_handle else result != OK:
            raise PhpError()
        return result

    return checked


new_engine, free_engine = declare("new_engine"), declare("free_engine")
new_null, new_array, free = declare("new_null"), declare("new_array"), declare("free", Handle)
new_scalar = {bool: declare("new_bool", c_int), int: declare("new_int", c_int64), float: declare("new_float", c_double)}
new_string = declare("new_string", c_char_p, c_size_t)
type_of = declare("type", Handle, POINTER(c_int))
to_scalar = {
    BOOL: (declare("to_bool", Handle, POINTER(c_int)), c_int, bool),
    INT: (declare("to_int", Handle, POINTER(c_int64)), c_int64, int),
    FLOAT: (declare("to_float", Handle, POINTER(c_double)), c_double, float),
}
to_string = declare("to_string", Handle, POINTER(c_void_p), POINTER(c_size_t))
set_element = declare("set", Handle, Handle, Handle)
for_each = declare("for_each", Handle, Visitor, c_void_p)
evaluate = declare("eval", c_char_p, Handles)
call_name = declare("call_name", c_char_p, Handles, c_size_t, Handles)
define = declare("define", c_char_p, HostFunction, c_void_p, c_void_p)
generator_valid = declare("generator_valid", Handle, POINTER(c_int))
generator_current = declare("generator_current", Handle, Handles)
generator_next = declare("generator_next", Handle)


class Engine:
    def __init__(self) -> None:
        self.handle = new_engine(0)
        self.functions: list[object] = []  # ctypes frees a callback that nothing refers to

    def close(self) -> None:
        free_engine(self.handle)

    def eval(self, code: str) -> Any:
        return self.take(self.result_of(evaluate, code.encode()))

    def call(self, name: str, *arguments: Any) -> Any:
        return self.take(self.call_for_handle(name, *arguments))

    def generate(self, name: str, *arguments: Any) -> Iterator[Any]:
        generator, is_valid = self.call_for_handle(name, *arguments), c_int()
        try:
            while generator_valid(self.handle, generator, byref(is_valid)) == OK and is_valid.value:
                yield self.take(self.result_of(generator_current, generator))
                generator_next(self.handle, generator)
        finally:
            free(self.handle, generator)

    def define(self, signature: str, function: Callable[..., Any]) -> None:
        def run(_engine: int, _data: None, arguments: Any, count: int, result: Any) -> int:
            try:
                result[0] = self.to_php(function(*map(self.from_php, arguments[:count])))
            except Exception as error:
                return int(library.minphp_throw(b"RuntimeException", repr(error).encode(), 0))
            return OK

        self.functions.append(HostFunction(run))
        define(self.handle, signature.encode(), self.functions[-1], None, None)

    def to_php(self, value: Any) -> int:
        if value is None:
            return new_null(self.handle)
        if isinstance(value, str):
            return new_string(self.handle, value.encode(), len(value.encode()))
        if isinstance(value, int) and c_int64(value).value != value:
            raise OverflowError(f"{value} does not fit PHP's int")
        if not isinstance(value, (dict, list)):
            return new_scalar[type(value)](self.handle, value)
        array = new_array(self.handle)
        for item in value.items() if isinstance(value, dict) else enumerate(value):
            handles = [self.to_php(part) for part in item]
            set_element(self.handle, array, *handles)
            for handle in handles:
                free(self.handle, handle)
        return array

    def from_php(self, value: int) -> Any:
        kind = c_int()
        type_of(self.handle, value, byref(kind))
        if kind.value == NULL:
            return None
        if kind.value in to_scalar:
            read, c_type, python_type = to_scalar[kind.value]
            scalar = c_type()
            read(self.handle, value, byref(scalar))
            return python_type(scalar.value)
        if kind.value == STRING:
            start, size = c_void_p(), c_size_t()
            to_string(self.handle, value, byref(start), byref(size))
            return ctypes.string_at(start, size.value).decode(errors="surrogateescape")
        items = {}

        def visit(_engine: int, _data: None, key: int, element: int) -> int:
            items[self.from_php(key)] = self.from_php(element)
            return OK

        for_each(self.handle, value, Visitor(visit), None)
        return list(items.values()) if list(items) == list(range(len(items))) else items

    def take(self, value: int) -> Any:
        try:
            return self.from_php(value)
        finally:
            free(self.handle, value)

    def result_of(self, function: Callable[..., int], *arguments: Any) -> int:
        result = Handle()
        function(self.handle, *arguments, byref(result))
        return result.value

    def call_for_handle(self, name: str, *arguments: Any) -> int:
        handles = (Handle * len(arguments))(*map(self.to_php, arguments))
        try:
            return self.result_of(call_name, name.encode(), handles, len(handles))
        finally:
            for handle in handles:
                free(self.handle, handle)


def main() -> None:
    engine = Engine()
    engine.define("rate(string $currency): float", lambda currency: {"EUR": 1.25}[currency])
    engine.eval("""
        function convert(array $order): array { return ['dollars' => $order['amount'] * rate($order['currency'])]; }
        function countdown(int $from): Generator { while ($from > 0) yield $from--; }
    """)
    print(engine.call("convert", {"amount": 8, "currency": "EUR"}))
    print(list(engine.generate("countdown", 3)))
    print(engine.eval("return [null, true, 'go' . str_repeat('!', 2), [1.5]];"))
    try:
        engine.call("convert", {"amount": 8, "currency": "XYZ"})
    except PhpError as error:
        print(error)
    engine.close()
    try:
        engine.eval("return 1;")
    except PhpError as error:
        print(error)


main()
