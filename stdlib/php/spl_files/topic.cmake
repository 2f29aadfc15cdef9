minphp_uses(spl streams)
