minphp_uses(hash)

minphp_optional_module(http HEADERS boost/beast/http/basic_parser.hpp)
