CXXFLAGS ?= -O2 -g -Wall -Wextra

libmy_strategy.so: strategy.cpp $(wildcard *.h)
	$(CXX) -std=c++17 $(CXXFLAGS) -shared -fPIC -o $@ $<
