cmake_minimum_required(VERSION 3.25)
project(label CXX)

find_package(earmark 0.1 REQUIRED)
add_executable(label main.cpp)
target_link_libraries(label PRIVATE earmark::earmark)
