minphp_uses()

minphp_optional_module(readline HEADERS histedit.h LIBRARIES edit)
