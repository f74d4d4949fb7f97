// Writes what the program says of itself in the forms that other tools read, so that none of them
// can fall behind. Each function prints to standard output.
#ifndef MOTHERLAB_PACKAGING_DESCRIBE_H
#define MOTHERLAB_PACKAGING_DESCRIBE_H

void describe_manual(void);
void describe_completion(void);
// False if there is no such kind of file.
bool describe_schema(const char *kind);
void describe_keys(void);

#endif
