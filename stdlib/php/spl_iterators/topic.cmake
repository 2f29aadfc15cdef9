minphp_uses(spl)
