int squares(int);
void report_(const int *);

int main(void) {
    int total = squares(10);
    report_(&total);
    return 0;
}
