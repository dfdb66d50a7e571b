"""The routes and state of the set-up page: the plan, the fleet, the kit, the hall and further cameras."""
