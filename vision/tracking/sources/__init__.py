"""Puts one camera or several behind one interface, which says where each tag is."""
