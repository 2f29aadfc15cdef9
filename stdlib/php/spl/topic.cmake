minphp_uses(serialize)
