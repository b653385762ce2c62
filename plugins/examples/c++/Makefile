CXXFLAGS ?= -O2 -g -Wall -Wextra
ENDING := $(if $(filter Darwin,$(shell uname)),dylib,so)

libmy_strategy.$(ENDING): strategy.cpp $(wildcard *.h)
	$(CXX) -std=c++17 $(CXXFLAGS) -shared -fPIC -o $@ $<
