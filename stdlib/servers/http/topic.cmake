minphp_uses()

minphp_topic(OPTIONAL HEADERS boost/beast/http/basic_parser.hpp)
