minphp_uses(paths)
