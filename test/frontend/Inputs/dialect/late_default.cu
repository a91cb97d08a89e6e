// nvcc lets the definition of a template's member add a default argument.
template <class T> struct Table {
  T load(int flag);
};
template <class T> T Table<T>::load(int flag = 0) { return flag; }
int use() { return Table<int>().load(1); }
