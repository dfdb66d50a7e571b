"""What lies behind the set-up page: the plan, the fleet, the kit, the hall and the check-up."""
