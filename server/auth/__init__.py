"""Decides who may call a route: the referee, a side's phone, a program with a token, or anybody."""
