minphp_uses(scheduler)
