minphp_uses()

minphp_optional_module(parallel)
