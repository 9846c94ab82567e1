install(DIRECTORY +stimforge DESTINATION share/stimforge/matlab COMPONENT matlab)
