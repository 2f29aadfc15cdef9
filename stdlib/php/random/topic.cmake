minphp_uses()
