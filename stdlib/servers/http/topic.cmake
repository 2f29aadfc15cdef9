minphp_uses(hash)

minphp_topic(OPTIONAL HEADERS boost/beast/http/basic_parser.hpp)
