minphp_uses()

minphp_optional_module(mongodb PACKAGES libmongoc-1.0)
