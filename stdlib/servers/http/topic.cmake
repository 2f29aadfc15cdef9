minphp_uses()

minphp_optional_module(http HEADERS boost/beast/http/basic_parser.hpp)
